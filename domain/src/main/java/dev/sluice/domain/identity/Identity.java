package dev.sluice.domain.identity;

import java.util.Set;

/** A person, as somebody has vouched for them. */
public record Identity(String name, Set<String> groups, Source source) {
    /** Who vouches. Two names from different sources are two people. */
    public enum Source {
        /** The operating system. They hold the config and its credentials, so no list of people applies to them. */
        LOCAL,
        /** Whoever ran {@code sluice token add}. */
        TOKEN,
        /** The team's identity provider. */
        PROVIDER
    }

    public Identity {
        groups = Set.copyOf(groups);
    }

    public static Identity local(String user) {
        return new Identity(user, Set.of(), Source.LOCAL);
    }

    public static boolean isToken(String id) {
        return id.startsWith("token:");
    }

    public boolean isLocal() {
        return source == Source.LOCAL;
    }

    /**
     * What records call them: {@code ana} from the provider, and {@code token:ana} from a token. A provider's name with a
     * colon is marked too, so that nobody becomes a token's holder by calling themselves {@code token:ana} there.
     */
    public String id() {
        return switch (source) {
            case LOCAL -> name;
            case TOKEN -> "token:" + name;
            case PROVIDER -> name.isEmpty() || name.contains(":") ? "login:" + name : name;
        };
    }

    /**
     * As {@link #id}, for a record that is kept over stdio and on a shared server alike, and that grants something. The
     * system's {@code ana} is {@code local:ana} there, since the provider's {@code ana} may be somebody else.
     */
    public String qualifiedId() {
        return isLocal() ? "local:" + name : id();
    }

    /** Whose budget and tickets their calls use. On one machine nobody is told apart, so all have the same. */
    public String owner() {
        return isLocal() ? "" : id();
    }

    /**
     * Whether the one with this {@link #id} may be the same person. It grants nothing, and so can be generous with a
     * token: {@code token:Ana} and {@code ana@example.com} are alike.
     */
    public boolean resembles(String otherId) {
        return (source == Source.TOKEN || isToken(otherId))
                ? stem(id()).equalsIgnoreCase(stem(otherId))
                : id().equalsIgnoreCase(otherId);
    }

    private static String stem(String id) {
        String name = id.substring(id.indexOf(':') + 1);
        return name.indexOf('@') > 0 ? name.substring(0, name.indexOf('@')) : name;
    }
}
