"""What the papers report for vnPara, as (accuracy, F1) in per cent."""

# Bach, Oanh, Hai and Phuong, KSE 2015. Tables I and II follow the order of `ALL_VIEWS`.
BACH_TABLE_1 = [
    (89.03, 87.06),
    (88.73, 86.71),
    (88.63, 85.96),
    (88.33, 86.38),
    (85.90, 83.89),
    (82.50, 81.13),
    (75.37, 72.75),
]
BACH_TABLE_2 = [
    (89.00, 86.71),
    (88.97, 87.06),
    (88.93, 87.01),
    (89.10, 86.77),
    (88.90, 86.89),
    (88.83, 86.90),
    (88.77, 86.69),
]
BACH_TABLE_3: list[tuple[str, str, dict[str, object], tuple[float, float]]] = [
    ("SVM", "svm", {}, (89.10, 86.77)),
    ("Maximum entropy", "maxent", {}, (88.60, 86.01)),
    ("Naive Bayes", "bayes", {}, (88.59, 85.62)),
    ("k-NN (k = 10)", "knn", {"k": 10}, (88.43, 85.82)),
    ("k-NN (k = 5)", "knn", {"k": 5}, (87.93, 86.33)),
]
# The per cent of pairs that 0, 1, ... 7 of the single-view models get right.
BACH_TABLE_4 = [5.6, 3.8, 1.0, 0.9, 1.0, 3.2, 21.1, 63.4]

# Dinh and Thanh, Table VII.
DINH_SVM = (89.10, 86.70)
DINH_LSTM = (65.64, 64.29)
DINH_VARIANTS = [
    ("", {"semantic": False, "pos": False}),
    (" + semantic", {"semantic": True, "pos": False}),
    (" + POS", {"semantic": False, "pos": True}),
    (" + semantic + POS", {"semantic": True, "pos": True}),
]
DINH_ENCODERS = {
    "mbert": [(73.14, 73.56), (94.12, 94.28), (72.45, 72.22), (94.27, 94.38)],
    "xlm-r": [(74.57, 75.22), (93.58, 93.76), (75.12, 75.51), (93.67, 93.85)],
    "phobert": [(76.33, 75.80), (94.71, 94.83), (75.83, 75.20), (94.86, 94.97)],
}
