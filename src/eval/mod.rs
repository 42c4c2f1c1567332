//! Exact values of formulas on partial observations.
