"""The detectors of Miwa, Thompson and Ananiadou (2012), their training, and the pipeline that joins them."""
