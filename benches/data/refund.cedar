// examples/policies/refund.contract for Cedar. `src/contract/cedar.rs` says how facts and violations are spelled.
permit (principal, action, resource);

@source("within_order")
forbid (principal, action, resource) unless { context.cents > 0 && context.cents <= context.order_cents };

@source("large")
forbid (principal, action == Action::"pay", resource) when { context.cents > 5000 };

@source("risky")
forbid (principal, action == Action::"pay", resource) unless { context has risk && context.risk < 800 };

@source("domestic")
forbid (principal, action == Action::"pay", resource) unless { context.country == "NL" };
