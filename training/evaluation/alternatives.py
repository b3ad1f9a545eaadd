"""Textbook classifiers on a head's own sample of training embeddings, to compare it with."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from inference.heads import DECLINED, Head


def alternative_labels(head: Head, embeddings: NDArray[Any]) -> dict[str, list[str]]:
    """Each classifier's answer for each embedding. The first call for a head takes some seconds."""
    centred = embeddings.astype(np.float32) - head.centre
    return {name: list(map(str, model.predict(centred))) for name, model in _fitted(head).items()}


@lru_cache(maxsize=2)
def _fitted(head: Head) -> dict[str, Any]:
    labels = np.array(head.classes)[head.sample_classes]
    named = ~np.isin(labels, DECLINED)
    centred = head.sample_embeddings()[named] - head.centre
    models = {
        "k-nearest neighbours": KNeighborsClassifier(min(5, len(centred)), metric="cosine"),
        "Random forest": RandomForestClassifier(60, random_state=0, n_jobs=-1),
        "Support vector machine": SVC(),
        "Naive Bayes": GaussianNB(),
        "Decision tree": DecisionTreeClassifier(max_features=0.25, random_state=0),
    }
    return {name: model.fit(centred, labels[named]) for name, model in models.items()}
