"""Many phone calls at once, on Callpath and on Pipecat."""
