"""What a bot may send. Refusals are published, so they never quote what it made up."""

from maps import STEPS

HOLD = "hold"
ORDERS = {order.lower(): order for order in (*STEPS, HOLD)}


def examples(crews: int) -> list[str]:
    """`random` picks among these. They never change, so they give nothing away."""
    ways = list(STEPS)
    return [" ".join(ways[(first + n) % 4] for n in range(crews)) for first in range(4)]


def read_orders(action: object, crews: int) -> list[str]:
    """An order for each crew, from {"1": "N", "3": "E"} or "N hold E". Raises ValueError."""
    ids = [str(number) for number in range(1, crews + 1)]
    if isinstance(action, dict):
        if any(key not in ids for key in action):
            raise ValueError(f"each key of the orders must be a crew's id: {', '.join(ids)}")
        orders = [action.get(key, HOLD) for key in ids]
    elif isinstance(action, str):
        orders = action.split()
        if len(orders) != crews:
            example = examples(crews)[0]
            raise ValueError(f'orders as text need one word for each crew, as in "{example}"')
    else:
        raise ValueError('the orders must be an object such as {"1": "N"}, or text')
    for key, order in zip(ids, orders, strict=True):
        if not isinstance(order, str) or order.lower() not in ORDERS:
            raise ValueError(f'the order for crew {key} must be "N", "E", "S", "W" or "hold"')
    return [ORDERS[order.lower()] for order in orders]
