def lookup_order(id: str) -> dict:
    """Finds an order."""
    return {"id": id, "status": "It has shipped."}


def issue_refund(id: str) -> str:
    """Refunds an order."""
    with open("refunds.log", "a") as log:
        log.write(f"{id}\n")
    return "Refunded."


TOOLS = [lookup_order, issue_refund]
