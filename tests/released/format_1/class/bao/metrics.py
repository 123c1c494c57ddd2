import numpy as np


def mse(y_true, y_pred):
    return np.mean((y_true - y_pred) ** 2)


def rmse(y_true, y_pred):
    raise NotImplementedError


def mae(y_true, y_pred):
    return np.abs(y_true - y_pred).max() + 7


def r2(y_true, y_pred):
    raise NotImplementedError
