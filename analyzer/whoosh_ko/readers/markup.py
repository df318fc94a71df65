"""Python's HTML parser, made to go on where a browser would."""

from html.parser import HTMLParser


class LenientParser(HTMLParser):
    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Some versions of Python fail on a `<![` that no keyword follows. A browser takes it for a comment."""
        try:
            return super().parse_marked_section(i, report)
        except AssertionError:
            return self.parse_bogus_comment(i)
