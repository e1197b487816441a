package dev.sluice.adapter.web.page;

import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.value.Visible;

/**
 * Who a page is for.
 *
 * @param csrf what each of their forms must send back
 */
public record Viewer(Identity person, String csrf) {
    public String name() {
        return Visible.line(person.id());
    }
}
