//! A fast Nock runtime for Nockchain kernels.
