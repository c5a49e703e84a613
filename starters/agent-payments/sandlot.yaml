version: 1
scenarios: scenarios          # what `sandlot run` and `sandlot check` take when given no path
world: world.yaml             # for scenarios that name no world of their own
agent: python3 agent.py       # put your own agent here
