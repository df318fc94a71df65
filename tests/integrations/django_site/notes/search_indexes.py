from datetime import datetime

from haystack import indexes

from .models import Note


class NoteIndex(indexes.SearchIndex, indexes.Indexable):
    text = indexes.CharField(document=True, model_attr="body")
    title = indexes.CharField(model_attr="title", faceted=True)
    year = indexes.IntegerField(model_attr="year")
    author = indexes.CharField(model_attr="author")
    code = indexes.CharField(model_attr="code", boost=2.0)
    prefix = indexes.EdgeNgramField()
    tags = indexes.MultiValueField()
    day = indexes.DateTimeField()
    is_open = indexes.BooleanField()

    def prepare(self, note):
        return super().prepare(note) | {
            "prefix": f"{note.author} {note.body}",
            "tags": ["red", "파랑", "green"][: note.pk % 4],
            "day": datetime(2026, 1, note.pk % 28 + 1),
            "is_open": note.pk % 3 == 0,
        }

    def get_model(self):
        return Note
