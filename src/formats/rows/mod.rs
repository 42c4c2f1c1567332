//! Observations as `.obs` lines, sparse rows and cubes.
