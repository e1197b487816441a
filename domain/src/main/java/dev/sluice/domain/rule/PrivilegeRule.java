package dev.sluice.domain.rule;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.RequiredAccess;
import java.util.Optional;

/** No preview can show what a grant, a policy or an extension opens, so on production nobody is asked to approve one. */
final class PrivilegeRule implements Rule {
    @Override
    public Optional<Refusal> objection(AccessRequest call) {
        if (!call.needs().has(RequiredAccess.Flag.CHANGES_PRIVILEGES)
                || !call.connection().isProduction()) {
            return Optional.empty();
        }
        return Optional.of(
                Code.STATEMENT_REFUSED.refusal("Grants, policies, owners and extensions are always refused on"
                        + " production. A person can do that with the database's own client."));
    }
}
