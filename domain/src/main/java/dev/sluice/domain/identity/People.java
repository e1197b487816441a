package dev.sluice.domain.identity;

import dev.sluice.domain.identity.Identity.Source;
import java.util.List;

/** A list such as {@code who = ["ana", "group:support", "token:ci"]}. An entry matches people of one source only. */
public record People(List<Entry> entries) {
    public static final People NOBODY = new People(List.of());

    private static final String TOKEN = "token:";
    private static final String GROUP = "group:";

    /**
     * One person, or one group.
     *
     * @param text as the config has it
     */
    public record Entry(String text, Source source, boolean group, String name) {
        boolean matches(Identity person) {
            return person.source() == source && (group ? person.groups().contains(name) : name.equals(person.name()));
        }
    }

    public People {
        entries = List.copyOf(entries);
    }

    /**
     * Reads a config's entries.
     *
     * @param plain whose names and groups those without {@code token:} are: the provider's if there is one, or else tokens'
     */
    public static People of(List<String> texts, Source plain) {
        return new People(texts.stream().map(text -> entry(text, plain)).toList());
    }

    public boolean include(Identity person) {
        return entries.stream().anyMatch(entry -> entry.matches(person));
    }

    /** The entries that both lists have. */
    public People and(People newer) {
        return new People(newer.entries.stream().filter(entries::contains).toList());
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    public List<String> texts() {
        return entries.stream().map(Entry::text).toList();
    }

    private static Entry entry(String text, Source plain) {
        boolean token = text.startsWith(TOKEN);
        String rest = token ? text.substring(TOKEN.length()) : text;
        boolean group = rest.startsWith(GROUP);
        return new Entry(text, token ? Source.TOKEN : plain, group, group ? rest.substring(GROUP.length()) : rest);
    }
}
