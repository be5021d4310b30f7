"""Publishes the finished documents as a corpus: train, development and test splits, and a data card."""

from eventmine.curation.publishing.corpus import (
    CORPUS_FORMATS,
    Published,
    PublishOptions,
    latest_options,
    publish,
    publish_zip,
)

__all__ = ["CORPUS_FORMATS", "PublishOptions", "Published", "latest_options", "publish", "publish_zip"]
