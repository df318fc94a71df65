from django.db import models


class Note(models.Model):
    title = models.CharField(max_length=100)
    body = models.TextField()
    year = models.IntegerField()
    author = models.CharField(max_length=100, default="")
    code = models.CharField(max_length=100, default="")
