package dev.sluice.adapter.web.signin;

import dev.sluice.application.port.out.SignIns;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Sessions that end with the process, as those of {@code sluice console} must. */
public final class ProcessSignIns implements SignIns {
    private final Map<String, SignIn> byKey = new ConcurrentHashMap<>();

    public ProcessSignIns() {}

    @Override
    public void keep(String key, SignIn signIn) {
        byKey.put(key, signIn);
    }

    @Override
    public Optional<SignIn> find(String key) {
        return Optional.ofNullable(byKey.get(key));
    }

    @Override
    public void end(String key) {
        byKey.remove(key);
    }
}
