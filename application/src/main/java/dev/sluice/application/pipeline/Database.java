package dev.sluice.application.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.application.port.out.ConnectionLost;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.guard.SessionModes;
import dev.sluice.domain.mask.SecretText;
import dev.sluice.domain.secret.Redactor;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A connection with its guard and store, and what this process has learnt there. */
public final class Database {
    private final ConnectionSpec spec;
    private final Guard guard;
    private final Store store;
    private final Redactor redactor;
    private final String account;

    final KeptFacts keptFacts = new KeptFacts();
    private volatile Status status = Status.UNKNOWN;

    /** The modes last seen in one of its sessions. Null until a request has depended on them. */
    volatile @Nullable SessionModes modes;

    enum Status {
        UNKNOWN,
        REACHABLE,
        UNREACHABLE
    }

    public Database(ConnectionSpec spec, Guard guard, Store store, Redactor redactor) {
        this.spec = spec;
        this.guard = guard;
        this.store = store;
        this.redactor = redactor;
        this.account = spec.budget() == null ? spec.name() : accountOf(spec);
    }

    public ConnectionSpec spec() {
        return spec;
    }

    Guard guard() {
        return guard;
    }

    /** The name that its budget is kept under. */
    String account() {
        return account;
    }

    Optional<Undoer> undoer() {
        return store.undoer();
    }

    Status status() {
        return status;
    }

    /** A failure's text without this connection's credentials or what looks like a secret. Sluice's own decisions hold none. */
    String redact(Code code, String message) {
        if (code.isDecision()) {
            return message;
        }
        if (code == Code.UNAVAILABLE) {
            return redactor.connectionError(message);
        }
        String said = redactor.statementError(message);
        String safe = new SecretText(spec.masking()).mask(said);
        return safe.equals(said) ? said : safe + " " + SecretText.NOTE;
    }

    /** Lends the store, and remembers whether the database answered. */
    <T> T use(Function<Store, T> work) {
        try {
            T result = work.apply(store);
            status = Status.REACHABLE;
            return result;
        } catch (Refusal refusal) {
            if (refusal.code() == Code.UNAVAILABLE || refusal.code() == Code.OUTCOME_UNKNOWN) {
                status = Status.UNREACHABLE;
            } else if (refusal.code() == Code.DATABASE_ERROR) {
                status = Status.REACHABLE;
            }
            throw refusal;
        }
    }

    /** The same for work that changes nothing, which is repeated once if its connection drops. */
    <T> T read(Function<Store, T> work) {
        try {
            return use(work);
        } catch (ConnectionLost lost) {
            return use(work);
        }
    }

    void close() {
        store.close();
    }

    /** Two configurations may each have a connection of this name. */
    private static String accountOf(ConnectionSpec spec) {
        Endpoint endpoint = spec.endpoint();
        StringBuilder place = new StringBuilder(
                endpoint.database() + " " + endpoint.user() + " " + endpoint.hostaddr() + endpoint.via());
        endpoint.hosts().forEach(host -> place.append(" " + host.name() + ":" + host.port()));
        return spec.name() + " "
                + HexFormat.of().formatHex(Digests.sha256(place.toString().getBytes(UTF_8)), 0, 8);
    }
}
