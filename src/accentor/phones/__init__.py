"""A GMM-HMM phone recogniser, and its adaptation to an accent by MLLR."""
