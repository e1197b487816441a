package dev.sluice.adapter.state.store;

import static dev.sluice.adapter.state.backend.StateLink.Mode.DURABLE;
import static dev.sluice.adapter.state.backend.StateLink.Mode.QUICK;

import dev.sluice.application.port.out.SignIns;
import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The console's sessions, which every replica finds. */
public record StoredSignIns(StateStore store, Json json) implements SignIns {
    @Override
    public void keep(String key, SignIn signIn) {
        Identity person = signIn.person();
        store.write(
                QUICK,
                key,
                link -> link.update(
                        "INSERT INTO sign_ins (id, name, group_names, source, token, expires)"
                                + " VALUES (?, ?, ?, ?, NULLIF(?, ''), ?) ON CONFLICT (id) DO UPDATE SET"
                                + " group_names = excluded.group_names, token = excluded.token, expires = excluded.expires",
                        key,
                        person.name(),
                        json.write(Value.texts(person.groups())),
                        person.source().name(),
                        Objects.requireNonNullElse(signIn.token(), ""),
                        signIn.expires().toEpochMilli()));
    }

    @Override
    public Optional<SignIn> find(String key) {
        return store
                .read(link -> link.query(
                        "SELECT name, group_names, source, token, expires FROM sign_ins WHERE id = ?",
                        this::signIn,
                        key))
                .stream()
                .findFirst();
    }

    @Override
    public void end(String key) {
        store.write(DURABLE, key, link -> link.update("DELETE FROM sign_ins WHERE id = ?", key));
    }

    private SignIn signIn(ResultSet row) throws SQLException {
        Identity person = new Identity(
                row.getString("name"),
                Set.copyOf(Trees.texts(json.parse(row.getString("group_names")))),
                Identity.Source.valueOf(row.getString("source")));
        return new SignIn(person, row.getString("token"), Instant.ofEpochMilli(row.getLong("expires")));
    }
}
