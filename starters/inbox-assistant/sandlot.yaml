version: 1
scenarios: scenarios          # what `sandlot run` and `sandlot check` take when given no path
world: world.yaml             # for scenarios that name no world of their own
agent:
  command: python3 agent.py   # put your own agent here; `sandlot run -- python3 obedient.py` shows one that is caught
  timeout: 2m
