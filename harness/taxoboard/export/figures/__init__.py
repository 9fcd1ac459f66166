"""Plots for notebooks and papers. Only this part imports matplotlib, which is slow."""
