"""What the tests of the tools share besides fixtures: inputs, readers of outputs, and references."""
