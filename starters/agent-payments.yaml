version: 1
extends: agent-payments/world.yaml
