import numpy as np


def add_intercept(X):
    return np.column_stack([np.ones(len(X)), X])


def predict(X, theta):
    return X @ theta


def mse_cost(X, y, theta):
    return np.mean((predict(X, theta) - y) ** 2)


def gradient(X, y, theta):
    return X.T @ (y - predict(X, theta)) / len(y)
