"""Korean search for a Flask-SQLAlchemy model, through Flask-Whooshee."""

from tempfile import TemporaryDirectory

from flask import Flask
from flask_sqlalchemy import SQLAlchemy
from flask_whooshee import Whooshee
from whoosh.qparser import AndGroup

from whoosh_ko import KoreanAnalyzer

db, whooshee = SQLAlchemy(), Whooshee()


@whooshee.register_model("title", "body", analyzer=KoreanAnalyzer())
class Post(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    title = db.Column(db.String)
    body = db.Column(db.Text)


def search(text: str) -> list[str]:
    # By default each word is wrapped in wildcards, which keeps its particle.
    return [post.title for post in Post.query.whooshee_search(text, group=AndGroup, match_substrings=False)]


with TemporaryDirectory() as folder:
    app = Flask(__name__)
    # The default refuses queries of fewer than three characters, as most Korean words are.
    app.config.update(SQLALCHEMY_DATABASE_URI="sqlite://", WHOOSHEE_DIR=folder, WHOOSHEE_MIN_STRING_LEN=1)
    db.init_app(app)
    whooshee.init_app(app)
    with app.app_context():
        db.create_all()
        db.session.add(Post(title="수업", body="정보 검색을 공부했다."))
        db.session.add(Post(title="주말", body="도서관에서 책을 빌렸다."))
        db.session.commit()
        print(search("정보검색"), search("책"), search("도서관은"))

# Prints: ['수업'] ['주말'] ['주말']
