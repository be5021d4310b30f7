"""Several curators on one document: how far they agree, and the version that they settle on."""
