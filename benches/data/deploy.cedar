// deploy.contract for Cedar. `src/contract/cedar.rs` says how facts and violations are spelled.
permit (principal, action, resource);

@source("approved")
forbid (principal, action == Action::"deploy", resource) unless { context.approvals >= 2 || context.emergency };

@source("branch")
forbid (principal, action == Action::"deploy", resource) unless { context.branch == "main" || context.branch == "hotfix" };

@source("covered")
forbid (principal, action == Action::"deploy", resource) unless { context has coverage && context.coverage >= 750 };

@source("signed")
forbid (principal, action == Action::"deploy", resource) unless { context.signed };

@source("approved")
forbid (principal, action == Action::"roll_back", resource) unless { context.approvals >= 1 };

@source("tests")
forbid (principal, action == Action::"deploy", resource) when { context.failed_tests > 0 };

@source("freeze")
forbid (principal, action == Action::"deploy", resource) when { context.frozen && !context.emergency };

@source("unwell")
forbid (principal, action == Action::"deploy", resource)
when { !(context has error_rate) || context.error_rate > 50 || context.healthy < context.needed };

@source("empty")
forbid (principal, action == Action::"roll_back", resource) when { context.healthy == 0 };
