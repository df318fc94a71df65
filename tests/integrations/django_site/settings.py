import json
import os

SECRET_KEY = "only-for-tests"
INSTALLED_APPS = ["haystack", "notes"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite3"}}
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
HAYSTACK_SIGNAL_PROCESSOR = "haystack.signals.RealtimeSignalProcessor"
HAYSTACK_CONNECTIONS = {
    "default": {
        "ENGINE": "whoosh_ko.haystack.KoreanEngine",
        "PATH": "index",
        "INCLUDE_SPELLING": True,
        "SILENTLY_FAIL": False,
        **json.loads(os.environ["CONNECTION"]),
    },
    "stock": {"ENGINE": "haystack.backends.whoosh_backend.WhooshEngine", "PATH": "stock", "SILENTLY_FAIL": False},
}
