"""INCEpTION's external recommender.

`recommender` answers its two requests. For `predict`, `suggestions` says what a layer should be offered, and `placing`
writes that into the CAS. For `train`, `projects` starts `training` in a process of its own, on the `lessons`.
"""
