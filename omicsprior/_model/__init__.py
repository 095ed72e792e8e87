"""The model as plain arrays: the data, the annotation and the prior."""
