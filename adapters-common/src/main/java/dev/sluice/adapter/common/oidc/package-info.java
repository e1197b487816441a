/** An OpenID Connect provider: where its endpoints are, and whom its tokens name. */
@NullMarked
package dev.sluice.adapter.common.oidc;

import org.jspecify.annotations.NullMarked;
