from haystack import indexes

from .models import Note


class NoteIndex(indexes.SearchIndex, indexes.Indexable):
    text = indexes.CharField(document=True, model_attr="body")
    title = indexes.CharField(model_attr="title", faceted=True)
    year = indexes.IntegerField(model_attr="year")

    def get_model(self):
        return Note
