package dev.sluice.application.console;

import dev.sluice.application.port.in.Connections;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.identity.People;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who approves where, and who audits. */
public final class Roles {
    private final Connections connections;
    private final People auditors;

    public Roles(Connections connections, People auditors) {
        this.connections = connections;
        this.auditors = auditors;
    }

    boolean audits(Identity person) {
        return auditors.include(person);
    }

    /** The connections that name them as an approver. They need not be among those who may use one. */
    Set<String> approves(Identity person) {
        return all().filter(connection -> connection.audience().hasApprover(person))
                .map(ConnectionSpec::name)
                .collect(Collectors.toSet());
    }

    Optional<ConnectionSpec> connection(String name) {
        return all().filter(connection -> connection.name().equals(name)).findFirst();
    }

    private Stream<ConnectionSpec> all() {
        return connections.reachedBy(Tool.DB_LIST).stream();
    }
}
