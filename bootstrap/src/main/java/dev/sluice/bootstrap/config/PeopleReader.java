package dev.sluice.bootstrap.config;

import dev.sluice.domain.identity.Audience;
import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.identity.People;
import org.tomlj.TomlTable;

/** Reads lists of people. */
final class PeopleReader {
    private final Identity.Source plain;

    PeopleReader(Section root) {
        boolean provider = root.raw("server") instanceof TomlTable server && server.contains("oidc");
        this.plain = provider ? Identity.Source.PROVIDER : Identity.Source.TOKEN;
    }

    Audience audience(Section connection) {
        People approvers = people(connection, "approvers");
        if (approvers.isEmpty() && connection.has("approvers")) {
            connection.mistake(
                    "approvers", "approvers names nobody. Name someone, or remove it to let each author approve.");
        }
        return new Audience(people(connection, "who"), approvers);
    }

    People people(Section section, String key) {
        People people = People.of(section.strings(key), plain);
        for (People.Entry entry : people.entries()) {
            // A group from a directory may be called "cn=dba,ou=groups" or "urn:team:dba".
            String name = entry.group() ? entry.name().replace(',', '_').replace(':', '_') : entry.name();
            if (!Section.isName(name) || name.contains(":") || name.contains("*")) {
                section.mistake(
                        key,
                        "an entry of " + key + " names nobody. Each is one exact name in its own quotes: \"ana\","
                                + " \"group:support\", \"token:ci\" or \"token:group:bots\".");
            }
        }
        return people;
    }
}
