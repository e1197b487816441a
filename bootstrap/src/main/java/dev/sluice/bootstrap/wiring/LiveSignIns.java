package dev.sluice.bootstrap.wiring;

import dev.sluice.application.port.out.SignIns;
import java.util.Optional;

/** The console's sessions, in whichever state store the config in force names. */
public record LiveSignIns(LiveWiring live) implements SignIns {
    @Override
    public void keep(String key, SignIn signIn) {
        live.lend(wiring -> wiring.state().signIns().keep(key, signIn));
    }

    @Override
    public Optional<SignIn> find(String key) {
        return live.with(wiring -> wiring.state().signIns().find(key));
    }

    @Override
    public void end(String key) {
        live.lend(wiring -> wiring.state().signIns().end(key));
    }
}
