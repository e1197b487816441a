package dev.sluice.bootstrap.wiring;

import dev.sluice.application.port.out.IssuedTokens;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The tokens of whichever state store the config in force names. */
public record LiveTokens(LiveWiring live) implements IssuedTokens {
    @Override
    public Optional<Holder> holderOf(String text) {
        return with(tokens -> tokens.holderOf(text));
    }

    @Override
    public Optional<Holder> holderWithId(String id) {
        return with(tokens -> tokens.holderWithId(id));
    }

    @Override
    public List<Holder> all() {
        return with(IssuedTokens::all);
    }

    @Override
    public String add(String name, List<String> groups, boolean console) {
        return with(tokens -> tokens.add(name, groups, console));
    }

    @Override
    public void remove(List<String> ids) {
        var _ = with(tokens -> {
            tokens.remove(ids);
            return ids;
        });
    }

    private <T> T with(Function<IssuedTokens, T> work) {
        return live.with(wiring -> work.apply(wiring.state().tokens()));
    }
}
