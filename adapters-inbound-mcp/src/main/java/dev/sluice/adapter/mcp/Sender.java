package dev.sluice.adapter.mcp;

import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The client that a message came from, and the person behind it. */
public final class Sender {
    private final Identity identity;
    private final String session;
    private volatile @Nullable String client;
    private volatile boolean offersForms;

    /**
     * Describes a client.
     *
     * @param session tells it from the person's other clients, whose requests may have the same ids
     * @param client the name that it gave itself earlier, if it did
     */
    public Sender(Identity identity, String session, @Nullable String client) {
        this.identity = identity;
        this.session = session;
        this.client = client;
    }

    /** A client that starts Sluice runs as the same user. */
    static Sender local() {
        return new Sender(Identity.local(System.getProperty("user.name")), "", null);
    }

    Identity identity() {
        return identity;
    }

    /** What a running request is known by. It holds the person, so that nobody can cancel another's. */
    List<Object> keyOf(Value requestId) {
        return List.of(identity.id(), session, Message.plainId(requestId));
    }

    void introduce(Message initialize) {
        offersForms = ApprovalForm.isOffered(initialize.at("params", "capabilities"));
        client = initialize.text("params", "clientInfo", "name");
    }

    boolean offersForms() {
        return offersForms;
    }

    @Nullable
    String client() {
        return client;
    }
}
