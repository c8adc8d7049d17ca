"""A folder for each method, and a file for what each family of methods shares.

In a folder, `algorithm.py` decides, `estimator.py` is what the user calls, `story.py` tells each
step in words, `view.py` draws it, and `questions.py` asks the reader about it.
"""
