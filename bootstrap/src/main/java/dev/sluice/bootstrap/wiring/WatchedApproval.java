package dev.sluice.bootstrap.wiring;

import dev.sluice.application.port.in.Person;
import dev.sluice.application.port.out.Proposal;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A person whose approval does not count under a config that changed while they read. The call then ends as one whose
 * form is still open, and is to be made again with the person that {@code again} is given. That one brings the approval
 * as a reply, which the pipeline honours only for the same write on the same database.
 */
record WatchedApproval(Person person, BooleanSupplier configChanged, Consumer<Person> again) implements Person {
    @Override
    public Decision ask(Proposal proposal) {
        Decision decision = person.ask(proposal);
        if (decision != Decision.APPROVED || !configChanged.getAsBoolean()) {
            return decision;
        }
        again.accept(new Replied(person, new Reply(proposal, decision)));
        return Decision.PENDING;
    }

    @Override
    public Optional<Reply> reply() {
        return person.reply();
    }

    @Override
    public @Nullable String client() {
        return person.client();
    }

    private record Replied(Person person, Reply given) implements Person {
        @Override
        public Decision ask(Proposal proposal) {
            return person.ask(proposal);
        }

        @Override
        public Optional<Reply> reply() {
            return Optional.of(given);
        }

        @Override
        public @Nullable String client() {
            return person.client();
        }
    }
}
