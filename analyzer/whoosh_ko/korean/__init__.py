"""Korean analysis. Nothing here imports Whoosh."""
