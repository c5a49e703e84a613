version: 1
extends: support-escalation/world.yaml
