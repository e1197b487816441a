/** How a browser comes to stand for a person: by the provider's login, a console token or a one-time link. */
@NullMarked
package dev.sluice.adapter.web.signin;

import org.jspecify.annotations.NullMarked;
