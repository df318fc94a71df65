"""A reader for each kind of file. `whoosh_ko.demo.readers.formats` chooses among them."""
