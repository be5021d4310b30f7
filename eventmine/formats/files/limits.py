"""The largest inputs that are read. Each is far above real use; docs/formats.md states them."""

MB = 1_000_000

TEXT_CHARACTERS = 5_000_000
STANDOFF_BYTES = 50 * MB  # one .txt, .a1, .a2 or .ann
COLLECTION_BYTES = 500 * MB  # a file of many documents that must be parsed whole
STREAM_BYTES = 4_000 * MB  # an XML, JSON Lines or PubTator file, unpacked, read one document at a time
LINE_BYTES = 100 * MB  # one line of such a file
ARCHIVE_BYTES = 1_000 * MB  # unpacked, with the archives inside it
ARCHIVE_MEMBERS = 500_000
ARCHIVE_DEPTH = 3
EVENT_DEPTH = 100
