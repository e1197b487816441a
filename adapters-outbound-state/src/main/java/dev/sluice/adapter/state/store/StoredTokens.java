package dev.sluice.adapter.state.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.state.backend.StateLink;
import dev.sluice.application.port.out.IssuedTokens;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.identity.Identity;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tokens that all processes share.
 *
 * <p>A busy server would spend more on reading the store for each request than on the request. So it trusts what it read
 * for a short lease, and whoever changes a token waits that lease out before saying that it is done.
 */
public final class StoredTokens implements IssuedTokens {
    private static final Duration LEASE = Duration.ofMillis(200);

    private final StateStore store;
    private volatile Reading reading = new Reading(Map.of(), null, System.nanoTime());

    /** The tokens by id, or why they could not be read. It serves requests that arrive before {@code untilNanos}. */
    private record Reading(
            Map<String, Holder> byId, @Nullable Refusal failure, long untilNanos) {
        boolean serves(long arrivedNanos) {
            return arrivedNanos - untilNanos < 0;
        }
    }

    public StoredTokens(StateStore store) {
        this.store = store;
    }

    @Override
    public Optional<Holder> holderOf(String text) {
        return holderWithId(hash(text));
    }

    @Override
    public Optional<Holder> holderWithId(String id) {
        long arrived = System.nanoTime();
        Reading known = reading;
        if (!known.serves(arrived)) {
            known = renewed(arrived);
        }
        if (known.failure() != null) {
            throw known.failure();
        }
        return Optional.ofNullable(known.byId().get(id));
    }

    @Override
    public List<Holder> all() {
        if (!store.mayExist()) {
            return List.of();
        }
        return store.read(link -> link.query(
                "SELECT id, name, group_names, console, created FROM tokens ORDER BY created, id",
                row -> new Holder(
                        row.getString("id"),
                        new Identity(
                                row.getString("name"),
                                row.getString("group_names").lines().collect(Collectors.toSet()),
                                Identity.Source.TOKEN),
                        row.getBoolean("console"),
                        Instant.ofEpochMilli(row.getLong("created")))));
    }

    @Override
    public String add(String name, List<String> groups, boolean console) {
        byte[] random = new byte[32];
        new SecureRandom().nextBytes(random);
        String text = PREFIX + (console ? "console_" : "") + HexFormat.of().formatHex(random);
        change(link -> link.update(
                "INSERT INTO tokens (id, name, group_names, console, created) VALUES (?, ?, ?, ?, ?)",
                hash(text),
                name,
                String.join("\n", groups),
                console,
                store.now().toEpochMilli()));
        return text;
    }

    @Override
    public void remove(List<String> ids) {
        change(link -> {
            for (String id : ids) {
                link.update("DELETE FROM tokens WHERE id = ?", id);
            }
            return true;
        });
    }

    private void change(StateStore.Work<?> work) {
        store.write(StateLink.Mode.DURABLE, "tokens", work);
        try {
            Thread.sleep(LEASE);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized Reading renewed(long arrivedNanos) {
        if (!reading.serves(arrivedNanos)) {
            // The lease runs from before the read, which may miss a change that commits while it runs.
            long until = System.nanoTime() + LEASE.toNanos();
            try {
                reading = new Reading(
                        all().stream().collect(Collectors.toMap(Holder::id, holder -> holder)), null, until);
            } catch (Refusal failure) {
                // All who waited for this attempt share its failure, or each would wait for one of their own in turn.
                reading = new Reading(Map.of(), failure, System.nanoTime());
            }
        }
        return reading;
    }

    /** A token has 256 random bits, so a slow or salted hash would add nothing. */
    private static String hash(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
