package dev.sluice.domain.secret;

/** A credential that does not print. An architecture rule limits who may call {@link #reveal}. */
public final class Secret {
    private final String text;

    public Secret(String text) {
        this.text = text;
    }

    public String reveal() {
        return text;
    }

    @Override
    public String toString() {
        return "<secret>";
    }
}
