"""Every measure, interval and test, as pure functions of integer-coded arrays.

Shapes are written with K categories, J trials, M methods and R rows (a row is one test item in one trial).
"""
