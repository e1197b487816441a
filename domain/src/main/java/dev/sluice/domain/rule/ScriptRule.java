package dev.sluice.domain.rule;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.RequiredAccess;
import java.util.Optional;

/** Code that the guard cannot see into runs only where a person has accepted that. */
final class ScriptRule implements Rule {
    @Override
    public Optional<Refusal> objection(AccessRequest call) {
        if (call.needs().has(RequiredAccess.Flag.CHANGES_PRIVILEGES)
                && !call.connection().writes().allowScripts()) {
            return Optional.of(Code.PERMISSION_DENIED.refusal(
                    "Grants, policies, owners and extensions need allow_scripts = true, which "
                            + call.connection().name()
                            + " does not have. A person can run it with the database's own client."));
        }
        if (!call.needs().has(RequiredAccess.Flag.RUNS_SCRIPT)
                || call.connection().writes().allowScripts()) {
            return Optional.empty();
        }
        return Optional.of(Code.PERMISSION_DENIED.refusal("This holds code that Sluice cannot check, and "
                + call.connection().name() + " does not have allow_scripts = true. Use plain statements instead."));
    }
}
